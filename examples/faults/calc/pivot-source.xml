<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="6c3bb87c" kind="error-dialog" delay-ms="0">
    <Message>com.sun.star.lang.WrappedTargetException:</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>toolbar:Formatting/button:Currency</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Currency"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Select_Source</Window>
    <Component>Selection/radio:Data_source_registered_in_Calc</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>radio "Data source registered in Calc"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Select_Source</Window>
    <Component>button:OK</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "OK"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Select_Data_Source</Window>
    <Component>Selection/textbox</Component>
    <Action>type</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>the textbox</Value></Property>
      <Property><Name>Text</Name><Value>a</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Select_Data_Source</Window>
    <Component>button:OK</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "OK"</Value></Property>
    </Attributes>
  </Step>
</Testcase>
