<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="848d2022" kind="error-dialog" delay-ms="0">
    <Message>ValueError: Invalid config value for Exec: "Сурок" - ASCII string required</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>toolbar/button:Insert</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Insert..."</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>button:Symbol</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Symbol..."</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Insert_Symbol</Window>
    <Component>button:Edit</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Edit"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Add_Application</Window>
    <Component>textbox:Name</Component>
    <Action>type</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>textbox "Name:"</Value></Property>
      <Property><Name>Text</Name><Value>2</Value></Property>
      <Property><Name>TextClass</Name><Value>number</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Add_Application</Window>
    <Component>textbox:Command</Component>
    <Action>type</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>textbox "Command:"</Value></Property>
      <Property><Name>Text</Name><Value>Сурок</Value></Property>
      <Property><Name>TextClass</Name><Value>other-script</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Add_Application</Window>
    <Component>button:OK</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "OK"</Value></Property>
    </Attributes>
  </Step>
</Testcase>
