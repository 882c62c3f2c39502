<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="217192f1" kind="error-dialog" delay-ms="0">
    <Message>AttributeError: 'NoneType' object has no attribute 'text'</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>toolbar:Toolbar0/checkbox:Configure_Data_Types</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>checkbox "Configure Data Types"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Configure_Data_Types</Window>
    <Component>tab:Field_List</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>tab "Field List"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Configure_Data_Types</Window>
    <Component>Modify_Field_List/button:Sort_Keys</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Sort Keys..."</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Sort_Key_Fields</Window>
    <Component>button:&lt;&lt;</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "&lt;&lt;"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Sort_Key_Fields</Window>
    <Component>button:&gt;&gt;</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "&gt;&gt;"</Value></Property>
    </Attributes>
  </Step>
</Testcase>
